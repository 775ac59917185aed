package peers;

import cn.hutool.core.util.DesensitizedUtil;
import cn.hutool.core.util.IdcardUtil;
import cn.hutool.core.util.StrUtil;

/** Hutool's masks and ID card helpers. The option names the method. */
public final class Hutool extends StringUdf {
  @Override
  Logic logic(String[] options) {
    switch (options[0]) {
      case "phone":
        return DesensitizedUtil::mobilePhone;
      case "name":
        return DesensitizedUtil::chineseName;
      case "email":
        return DesensitizedUtil::email;
      case "ip":
        return DesensitizedUtil::ipv4;
      case "id":
        return value -> DesensitizedUtil.idCardNum(value, 3, 4);
      case "card":
        return value -> DesensitizedUtil.idCardNum(value, 6, 4);
      case "plate":
        return value -> StrUtil.hide(value, 2, value.length() - 2);
      case "address":
        return value -> DesensitizedUtil.address(value, 7);
      case "lastFour":
        return value -> StrUtil.hide(value, Math.max(1, value.length() - 4), value.length());
      case "cut":
        return value -> StrUtil.subPre(value, Math.max(1, value.length() - 4));
      case "valid":
        return value -> String.valueOf(IdcardUtil.isValidCard(value));
      case "province":
        return IdcardUtil::getProvinceByIdCard;
      case "birthday":
        return value -> withHyphens(IdcardUtil.getBirthByIdCard(value));
      case "gender":
        return value -> IdcardUtil.getGenderByIdCard(value) == 1 ? "男" : "女";
      case "to18":
        return IdcardUtil::convert15To18;
      default:
        throw new IllegalArgumentException(options[0]);
    }
  }

  private static String withHyphens(String date) {
    return date.substring(0, 4) + "-" + date.substring(4, 6) + "-" + date.substring(6);
  }
}
